package dev.payonce.api.console;

import dev.payonce.api.admin.GatewayView;
import dev.payonce.api.admin.OperatorActions;
import dev.payonce.core.batches.RunningBatches;
import dev.payonce.core.operations.Attention;
import dev.payonce.core.operations.RecentActivity;
import dev.payonce.core.operations.RecentActivity.Slice;
import dev.payonce.core.restores.Restores;
import dev.payonce.outbox.Pace;
import dev.payonce.platform.db.Database;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** How the system is doing, and the gateway's switches. */
@RestController
@RequestMapping("/console")
final class OverviewPage {
    record Model(
            Instant now,
            GatewayView gateway,
            Optional<Restores.View> restore,
            List<Slice> slices,
            Optional<List<RunningBatches.Batch>> batches,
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

    private final Pages pages;
    private final Database database;
    private final Pace pace;
    private final Restores restores;
    private final OperatorActions controls;
    private final RecentActivity activity;
    private final CachedFigure<List<RunningBatches.Batch>> batches;
    private final CachedFigure<Attention.Report> attention;

    OverviewPage(
            Pages pages,
            Database database,
            Pace pace,
            Restores restores,
            Attention attention,
            OperatorActions controls) {
        this.pace = pace;
        this.restores = restores;
        this.pages = pages;
        this.database = database;
        this.controls = controls;
        this.activity = new RecentActivity(database);
        this.batches = new CachedFigure<>("the running batches", new RunningBatches(database)::list);
        this.attention = new CachedFigure<>("what needs attention", attention::report);
    }

    @GetMapping({"", "/"})
    void show(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Instant now = database.now();
        Model model = new Model(
                now, GatewayView.of(pace.state()), unreleased(), activity.recent(now), batches.get(), attention.get());
        pages.show("overview", Map.of("model", model), request, response);
    }

    /** The newest restore holds whatever the earlier ones do. */
    private Optional<Restores.View> unreleased() {
        return restores.list(Long.MAX_VALUE, 1).items().stream()
                .filter(restore -> restore.releasedAt() == null)
                .findFirst();
    }

    @PostMapping("/gateway/pause")
    void pause(HttpServletRequest request, HttpServletResponse response) {
        controls.pause(
                request,
                "bulk".equals(request.getParameter("priority")),
                new Form(request).text("reason", OperatorActions.MAX_REASON));
        Notice.PAUSED.showAt(ConsoleSecurity.HOME, response);
    }

    @PostMapping("/gateway/resume")
    void resume(HttpServletRequest request, HttpServletResponse response) {
        controls.resume(request, false, null);
        Notice.RESUMED.showAt(ConsoleSecurity.HOME, response);
    }

    @PostMapping("/gateway/rate")
    void setRate(HttpServletRequest request, HttpServletResponse response) {
        String rate = new Form(request).text("rate", OperatorActions.MAX_NAME);
        if (rate == null || !rate.matches("\\d{1,9}") || Integer.parseInt(rate) > Pace.MAX_RATE) {
            throw Form.refusal("rate", "must be a whole number from 0 to " + Formats.number(Pace.MAX_RATE));
        }
        controls.setRate(request, Integer.parseInt(rate));
        Notice.RATE_SET.showAt(ConsoleSecurity.HOME, response);
    }
}
