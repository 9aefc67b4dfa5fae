/** The controllers of the client API, under {@code /v1}. */
@NullMarked
package dev.payonce.api.client;

import org.jspecify.annotations.NullMarked;
