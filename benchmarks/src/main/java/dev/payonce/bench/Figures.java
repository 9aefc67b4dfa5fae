package dev.payonce.bench;

/** Takes one round's figures for one benchmark and system. */
interface Figures {
    void add(String metric, double value);
}
