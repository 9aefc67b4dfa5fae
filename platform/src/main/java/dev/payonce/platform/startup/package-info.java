@NullMarked
package dev.payonce.platform.startup;

import org.jspecify.annotations.NullMarked;
