@NullMarked
package dev.payonce.core.webhooks;

import org.jspecify.annotations.NullMarked;
