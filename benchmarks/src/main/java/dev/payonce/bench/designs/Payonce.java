package dev.payonce.bench.designs;

import dev.payonce.bench.systems.Design;
import dev.payonce.bench.systems.Network;
import dev.payonce.bench.systems.Role;
import dev.payonce.dev.process.Program;

/** The product, with its default settings except that the worker has a pool of only four connections. */
public final class Payonce implements Design {
    @Override
    public String name() {
        return "payonce";
    }

    @Override
    public Program program(Role role, Program payonce, Network network) {
        return role == Role.WORKER ? payonce.env("PAYONCE_DATABASE_POOL_SIZE", 4) : payonce;
    }
}
