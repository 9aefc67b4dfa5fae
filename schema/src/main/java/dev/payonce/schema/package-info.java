/** The migration job, the services' database role, and the parsing of a database URL. */
@NullMarked
package dev.payonce.schema;

import org.jspecify.annotations.NullMarked;
