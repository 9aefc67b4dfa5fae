package dev.payonce.core.payments;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.schema.generated.enums.PaymentStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class StatusTest {
    @Property(seed = "1")
    void noWalkRepeatsAStatusOrPassesAFinalOne(@ForAll List<Status> wishes) {
        List<Status> walk = new ArrayList<>(List.of(Status.PENDING));
        for (Status wish : wishes) {
            if (walk.getLast().next().contains(wish)) {
                walk.add(wish);
            }
        }
        assertThat(walk).doesNotHaveDuplicates();
        assertThat(walk.subList(0, walk.size() - 1))
                .noneMatch(Set.of(Status.SUCCEEDED, Status.FAILED, Status.CANCELED)::contains);
    }

    @Property(seed = "1")
    void everyUnfinishedStatusCanFailOrBeCanceled(@ForAll Status status) {
        assertThat(status.isFinal() || status.next().containsAll(Set.of(Status.FAILED, Status.CANCELED)))
                .isTrue();
    }

    @Test
    void theDatabaseKnowsTheSameStatuses() {
        assertThat(Stream.of(PaymentStatus.values()).map(Status::of)).containsExactly(Status.values());
    }

    @Test
    void theDocumentedDiagramIsDrawnFromTheTable() throws IOException {
        String diagram = Stream.of(Status.values())
                .flatMap(from -> from.next().stream().sorted().map(to -> "    " + from + " --> " + to + "\n"))
                .collect(Collectors.joining("", "stateDiagram-v2\n    [*] --> pending\n", "```"));

        assertThat(Files.readString(Path.of("../docs/reference/guarantees.md"))).contains(diagram);
    }
}
