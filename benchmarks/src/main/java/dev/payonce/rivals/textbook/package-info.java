/** The rival that is a transactional outbox as usually taught: one transaction for each step of each payment. */
@NullMarked
package dev.payonce.rivals.textbook;

import org.jspecify.annotations.NullMarked;
