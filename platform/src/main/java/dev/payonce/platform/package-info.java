/** What every service needs and no payment is involved in: settings, timers and the text of errors. */
@NullMarked
package dev.payonce.platform;

import org.jspecify.annotations.NullMarked;
