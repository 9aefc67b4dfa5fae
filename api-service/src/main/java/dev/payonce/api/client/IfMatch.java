package dev.payonce.api.client;

import jakarta.servlet.http.HttpServletRequest;
import java.util.Collections;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/** The versions that If-Match names. A proxy that compresses may have made the tag weak, which changes no version. */
final class IfMatch {
    private IfMatch() {}

    static IntPredicate of(HttpServletRequest request) {
        List<String> tags = Collections.list(request.getHeaders("If-Match")).stream()
                .flatMap(header -> Stream.of(header.split(",", -1)))
                .map(tag -> tag.strip().replaceFirst("^W/", "").replace("\"", ""))
                .toList();
        return version -> tags.isEmpty() || tags.contains("*") || tags.contains(Integer.toString(version));
    }
}
