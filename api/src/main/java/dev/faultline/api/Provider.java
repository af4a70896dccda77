package dev.faultline.api;

import java.util.List;

/** What {@code faultline list} shows of an algorithm or an application. */
public interface Provider {
    /** The name that an Experiment uses. */
    String name();

    /** One line. */
    String description();

    default List<Parameter<?>> parameters() {
        return List.of();
    }
}
