@NullMarked
package dev.payonce.platform.db;

import org.jspecify.annotations.NullMarked;
