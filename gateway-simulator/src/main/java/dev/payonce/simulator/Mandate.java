package dev.payonce.simulator;

/** A customer's permission to debit a bank account. */
record Mandate(String id, MethodType type) {
    static Mandate accept(MethodType type) {
        return new Mandate("mandate_" + Table.randomLetters(), type);
    }
}
