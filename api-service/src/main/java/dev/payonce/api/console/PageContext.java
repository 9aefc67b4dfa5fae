package dev.payonce.api.console;

import org.jspecify.annotations.Nullable;

/** The parts of a request that every template needs. */
record PageContext(String path, String csrf, @Nullable FlashMessage flash) {
    /** The {@code aria-current} of a section's link. */
    @Nullable
    String current(String section) {
        boolean here = section.equals(ConsoleSecurity.HOME)
                ? path.replaceFirst("/$", "").equals(section)
                : path.startsWith(section);
        return here ? "page" : null;
    }
}
