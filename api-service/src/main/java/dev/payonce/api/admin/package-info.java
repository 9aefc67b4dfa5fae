/** The controllers of the admin API, under {@code /admin/v1}, and the actions that it shares with the console. */
@NullMarked
package dev.payonce.api.admin;

import org.jspecify.annotations.NullMarked;
