/** What all controllers share: ports, authentication, limits, typed arguments, replies and problems. */
@NullMarked
package dev.payonce.api.http;

import org.jspecify.annotations.NullMarked;
