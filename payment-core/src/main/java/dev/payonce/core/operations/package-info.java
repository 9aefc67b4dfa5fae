/** What operators use: the attention list, payments' histories, the audit log, logins, gauges and retention. */
@NullMarked
package dev.payonce.core.operations;

import org.jspecify.annotations.NullMarked;
