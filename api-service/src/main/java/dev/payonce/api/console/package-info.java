/** The web console for operators: its login, its pages, and the formatting that its templates use. */
@NullMarked
package dev.payonce.api.console;

import org.jspecify.annotations.NullMarked;
