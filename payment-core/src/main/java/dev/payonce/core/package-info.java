/** What all capabilities share: ids and hashes, JSON, paging, and parts of queries. */
@NullMarked
package dev.payonce.core;

import org.jspecify.annotations.NullMarked;
