package dev.payonce.bench;

import dev.payonce.dev.Program;

/** A system under test. List a new one in {@link Bench#DESIGNS}. */
interface Design {
    String name();

    /** The program for one role, given Payonce's own with its database, queue and gateway already set. */
    Program program(Role role, Program payonce);
}
