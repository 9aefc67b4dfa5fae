package dev.payonce.bench;

import dev.payonce.dev.Program;

/** The product, with its default settings. */
final class Payonce implements Design {
    @Override
    public String name() {
        return "payonce";
    }

    @Override
    public Program program(Role role, Program payonce) {
        return payonce;
    }
}
