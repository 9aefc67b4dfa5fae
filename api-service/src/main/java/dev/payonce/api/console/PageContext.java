package dev.payonce.api.console;

import org.jspecify.annotations.Nullable;

/** What every page knows of its request. */
record PageContext(String path, String csrf, @Nullable Notice notice) {
    /** The {@code aria-current} of a section's link. */
    @Nullable
    String current(String section) {
        boolean here = section.equals(ConsoleSecurity.HOME)
                ? path.replaceFirst("/$", "").equals(section)
                : path.startsWith(section);
        return here ? "page" : null;
    }
}
