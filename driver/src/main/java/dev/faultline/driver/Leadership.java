package dev.faultline.driver;

import dev.faultline.core.Report;
import dev.faultline.results.Recorder;
import dev.faultline.results.RunEvent;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The leader of the view that a majority of all replicas reports. A dead process reports none. */
final class Leadership {
    private final Report.@Nullable InView[] views;
    private final Recorder recorder;
    private Report.@Nullable InView agreed;

    Leadership(int replicas, Recorder recorder) {
        views = new Report.InView[replicas];
        this.recorder = recorder;
    }

    OptionalInt leader() {
        return agreed == null ? OptionalInt.empty() : OptionalInt.of(agreed.leader());
    }

    void set(int replica, Report.@Nullable InView view, long now) {
        views[replica] = view;
        if (view != null && !view.equals(agreed) && hasMajority(view)) {
            agreed = view;
            recorder.record(new RunEvent.LeaderSeen(now, view.view(), leader()));
        } else if (agreed != null && !hasMajority(agreed)) {
            recorder.record(new RunEvent.LeaderSeen(now, agreed.view(), OptionalInt.empty()));
            agreed = null;
        }
    }

    private boolean hasMajority(Report.InView view) {
        return Stream.of(views).filter(view::equals).count() > views.length / 2;
    }
}
