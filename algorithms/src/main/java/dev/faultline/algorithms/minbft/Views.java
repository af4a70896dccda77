package dev.faultline.algorithms.minbft;

import dev.faultline.api.Cell;
import dev.faultline.api.Context;
import dev.faultline.api.DurableMap;
import java.util.Objects;

/** Where this replica stands among the views, in storage. It votes only while its view is the installed one. */
final class Views {
    private final Cell current;
    private final DurableMap<InstalledView> stored;
    private InstalledView installed;

    Views(Context<?> context) {
        current = context.cell("view");
        stored = context.durableMap("installed view", InstalledView.class);
        installed = Objects.requireNonNullElse(stored.get(0), InstalledView.FIRST);
    }

    long current() {
        return current.get();
    }

    InstalledView installed() {
        return installed;
    }

    Start start() {
        return installed.start();
    }

    boolean isChanging() {
        return current() != installed.view();
    }

    void moveTo(long view) {
        current.set(view);
    }

    void install(InstalledView view) {
        installed = view;
        stored.put(0, view);
    }
}
