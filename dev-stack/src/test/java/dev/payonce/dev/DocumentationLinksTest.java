package dev.payonce.dev;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.payonce.dev.process.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DocumentationLinksTest {
    private static final Pattern RELATIVE_LINK = Pattern.compile("]\\((?!https?:)([^)]+)\\)");
    private static final Pattern DOCS_PATH = Pattern.compile("(?<!\\w/|\\w)(docs/[\\w/-]+\\.\\w+(#[\\w-]+)?)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");
    private static final Set<String> GENERATED = Set.of("target", "cdk.out", "node_modules");
    private static final Set<String> HIDDEN_SOURCES = Set.of(".ci", ".github");

    /** A checkout may also contain an archive or a profile, which is not worth reading. */
    private static final long MAX_SOURCE_BYTES = 1_000_000;

    private record Link(Path source, Path target, String anchor) {}

    @Test
    void everyRelativeLinkInMarkdownLeadsToAFileAndHeading() throws IOException {
        List<Link> links = markdownLinks(Checkout.root());

        assertThat(links).isNotEmpty();
        assertThat(broken(links)).isEmpty();
    }

    @Test
    void everyDocsPathThatAFileNamesExists() throws IOException {
        List<Link> links = docsPaths(Checkout.root());

        assertThat(links).isNotEmpty();
        assertThat(broken(links)).isEmpty();
    }

    @Test
    void aMissingFileOrHeadingIsReported(@TempDir Path root) throws IOException {
        Path docs = Files.createDirectory(root.resolve("docs"));
        Files.writeString(docs.resolve("page.md"), """
                ## Stripe's `Request-Id`
                [a](#stripes-request-id) [b](#no-heading) [c](../alerts.yml) [d](gone.md) [e](https://example.com)
                """);
        // Spelled in parts, or the test above would find these paths in this file.
        Files.writeString(root.resolve("alerts.yml"), "See %1$s/page.md and %1$s/moved.md.".formatted("docs"));

        assertThat(broken(markdownLinks(root)))
                .extracting(Link::target, Link::anchor)
                .containsExactly(tuple(docs.resolve("page.md"), "no-heading"), tuple(docs.resolve("gone.md"), ""));
        assertThat(broken(docsPaths(root))).extracting(Link::target).containsExactly(docs.resolve("moved.md"));
    }

    private static List<Link> markdownLinks(Path root) throws IOException {
        List<Link> links = new ArrayList<>();
        for (Path file : filesUnder(root)) {
            if (file.toString().endsWith(".md")) {
                links.addAll(find(RELATIVE_LINK, file, file.getParent()));
            }
        }
        return links;
    }

    private static List<Link> docsPaths(Path root) throws IOException {
        List<Link> links = new ArrayList<>();
        for (Path file : filesUnder(root)) {
            links.addAll(find(DOCS_PATH, file, root));
        }
        return links;
    }

    private static List<Link> find(Pattern pattern, Path source, Path base) throws IOException {
        List<Link> links = new ArrayList<>();
        // Unlike readString, this decoding accepts a binary file.
        Matcher match = pattern.matcher(new String(Files.readAllBytes(source), UTF_8));
        while (match.find()) {
            String[] parts = match.group(1).split("#", 2);
            Path target = parts[0].isEmpty() ? source : base.resolve(parts[0]).normalize();
            links.add(new Link(source, target, parts.length == 2 ? parts[1] : ""));
        }
        return links;
    }

    private static List<Link> broken(List<Link> links) throws IOException {
        List<Link> broken = new ArrayList<>();
        for (Link link : links) {
            if (!Files.exists(link.target())
                    || (!link.anchor().isEmpty() && !anchors(link.target()).contains(link.anchor()))) {
                broken.add(link);
            }
        }
        return broken;
    }

    /** GitHub makes a heading's anchor by dropping its punctuation and turning its spaces into hyphens. */
    private static List<String> anchors(Path page) throws IOException {
        return HEADING.matcher(Files.readString(page))
                .results()
                .map(heading -> heading.group(1).toLowerCase(Locale.ROOT))
                .map(title -> title.replaceAll("[^\\w -]", "").replace(' ', '-'))
                .toList();
    }

    private static List<Path> filesUnder(Path folder) throws IOException {
        List<Path> files = new ArrayList<>();
        try (var entries = Files.newDirectoryStream(folder)) {
            for (Path entry : entries) {
                String name = entry.getFileName().toString();
                if (Files.isRegularFile(entry) && Files.size(entry) <= MAX_SOURCE_BYTES) {
                    files.add(entry);
                } else if (Files.isDirectory(entry, NOFOLLOW_LINKS) && hasSources(name)) {
                    files.addAll(filesUnder(entry));
                }
            }
        }
        return files;
    }

    private static boolean hasSources(String folder) {
        return folder.startsWith(".") ? HIDDEN_SOURCES.contains(folder) : !GENERATED.contains(folder);
    }
}
