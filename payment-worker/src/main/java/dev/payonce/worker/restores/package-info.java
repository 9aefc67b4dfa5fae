/** Notices that the database has been restored, and checks it against the gateway before money moves again. */
@NullMarked
package dev.payonce.worker.restores;

import org.jspecify.annotations.NullMarked;
