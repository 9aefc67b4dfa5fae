package dev.payonce.outbox.service;

/**
 * {@code PAYONCE_GATEWAY_PAUSED}. After a restore, marks may be lost, so a payment that looks untouched may have been
 * charged. While this is on, no money moves and nothing ends as failed or canceled, whatever the database says.
 */
public record Freeze(boolean on) {}
