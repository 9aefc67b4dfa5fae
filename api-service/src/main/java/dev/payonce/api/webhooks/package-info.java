@NullMarked
package dev.payonce.api.webhooks;

import org.jspecify.annotations.NullMarked;
