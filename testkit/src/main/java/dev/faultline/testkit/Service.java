package dev.faultline.testkit;

import dev.faultline.model.Quantities;
import dev.faultline.results.Recorder;
import dev.faultline.results.RunEvent;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows whether the clients are being served, in constant memory. */
final class Service implements Recorder {
    private long offered;
    private long confirmed;
    private long waitingSince;
    private boolean stalled;
    private @Nullable String failure;

    @Override
    public void record(RunEvent event) {
        switch (event) {
            case RunEvent.Offered offer -> {
                if (offered == confirmed) {
                    waitingSince = offer.intendedNs()[0];
                }
                offered += offer.intendedNs().length;
            }
            case RunEvent.Confirmed done -> {
                confirmed += done.intendedNs().length;
                waitingSince = done.atNs();
            }
            case RunEvent.Tick(long now) ->
                stalled |= offered > confirmed && now - waitingSince > Trial.LONGEST_STALL.toNanos();
            case RunEvent.Ended ended when ended.ending() == RunEvent.Ending.FAILED -> failure = ended.detail();
            default -> {}
        }
    }

    boolean hasStalled() {
        return stalled;
    }

    /** For a run that has ended. */
    Optional<String> problem() {
        if (failure != null) {
            return Optional.of(failure);
        } else if (stalled) {
            return Optional.of("No progress: from %dms on, no request was confirmed for %s."
                    .formatted(waitingSince / 1_000_000, Quantities.formatDuration(Trial.LONGEST_STALL)));
        } else if (confirmed < offered) {
            return Optional.of(
                    "No progress: %d of %d requests were never confirmed.".formatted(offered - confirmed, offered));
        }
        return offered == 0 ? Optional.of("No request was offered, so the run shows nothing.") : Optional.empty();
    }
}
