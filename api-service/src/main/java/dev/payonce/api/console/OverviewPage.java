package dev.payonce.api.console;

import dev.payonce.api.admin.GatewayView;
import dev.payonce.api.http.NeedsRole;
import dev.payonce.core.batches.BatchReports;
import dev.payonce.core.operations.Attention;
import dev.payonce.core.operations.RecentActivity;
import dev.payonce.core.operations.RecentActivity.Slice;
import dev.payonce.core.operators.Role;
import dev.payonce.core.restores.Restores;
import dev.payonce.outbox.LaneStatus;
import dev.payonce.platform.db.Database;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;

/** The overview page: recent activity, the gateway's state and the running batches. */
@Controller
@RequestMapping("/console")
final class OverviewPage {
    record Model(
            Instant now,
            GatewayView gateway,
            Delays delays,
            Optional<Restores.View> restore,
            List<Slice> slices,
            Optional<List<BatchReports.Running>> batches,
            Optional<Attention.Report> attention) {
        String sum(ToLongFunction<Slice> count) {
            return Formats.number(slices.stream().mapToLong(count).sum());
        }

        String period() {
            return slices.size() == RecentActivity.SLICES
                    ? "in the last 10 minutes"
                    : "in the last " + Formats.span(RecentActivity.SLICE.multipliedBy(slices.size()));
        }
    }

    private final Database database;
    private final LaneStatus laneStatus;
    private final Restores restores;
    private final RecentActivity activity;
    private final CachedFigure<List<BatchReports.Running>> batches;
    private final CachedFigure<Attention.Report> attention;

    OverviewPage(Database database, LaneStatus laneStatus, Restores restores, Attention attention) {
        this.laneStatus = laneStatus;
        this.restores = restores;
        this.database = database;
        this.activity = new RecentActivity(database);
        this.batches = new CachedFigure<>("the running batches", new BatchReports(database)::running);
        this.attention = new CachedFigure<>("what needs attention", attention::report);
    }

    @GetMapping({"", "/"})
    @NeedsRole(Role.VIEWER)
    HtmlPage show() {
        Instant now = database.now();
        Model model = new Model(
                now,
                GatewayView.of(laneStatus.read()),
                new Delays(laneStatus.delays()),
                unreleased(),
                activity.recent(now),
                batches.get(),
                attention.get());
        return new HtmlPage("overview", Map.of("model", model));
    }

    /** Only the newest restore matters, since it holds every payment that earlier ones hold. */
    private Optional<Restores.View> unreleased() {
        return restores.list(Long.MAX_VALUE, 1).items().stream()
                .filter(restore -> restore.releasedAt() == null)
                .findFirst();
    }
}
