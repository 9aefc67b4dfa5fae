@NullMarked
package dev.payonce.outbox.service;

import org.jspecify.annotations.NullMarked;
