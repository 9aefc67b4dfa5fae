@NullMarked
package dev.payonce.rig;

import org.jspecify.annotations.NullMarked;
