@NullMarked
package dev.payonce.api.docs;

import org.jspecify.annotations.NullMarked;
