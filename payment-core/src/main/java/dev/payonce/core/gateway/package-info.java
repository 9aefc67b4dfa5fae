/** The port through which workers call the payment gateway, and what they measure of those calls. */
@NullMarked
package dev.payonce.core.gateway;

import org.jspecify.annotations.NullMarked;
