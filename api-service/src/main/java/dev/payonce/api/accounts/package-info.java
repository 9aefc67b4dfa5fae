@NullMarked
package dev.payonce.api.accounts;

import org.jspecify.annotations.NullMarked;
