@NullMarked
package dev.payonce.api.admin;

import org.jspecify.annotations.NullMarked;
