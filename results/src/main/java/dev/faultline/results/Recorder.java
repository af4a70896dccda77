package dev.faultline.results;

/** Takes what happens in a run, in order, on the run's own thread. It must not make that thread wait for a disk. */
public interface Recorder {
    void record(RunEvent event);

    default Recorder andThen(Recorder next) {
        return event -> {
            record(event);
            next.record(event);
        };
    }
}
