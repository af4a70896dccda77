package dev.faultline.cli;

import java.lang.reflect.Proxy;
import java.util.Map;

/**
 * Turns Ctrl-C, SIGTERM and SIGHUP into a request to end the run in order; a second one ends the process at once. A
 * shutdown hook could neither tell the signals apart nor see the second.
 */
final class Interruption {
    private static final Map<String, Integer> SIGNALS = Map.of("HUP", 1, "INT", 2, "TERM", 15);
    /** {@code timeout} and a closing terminal send one signal twice. */
    private static final long ECHO_NS = 1_000_000_000;

    private final Terminal terminal;
    private final String afterwards;
    private int signal;
    private long firstNs;

    private Interruption(Terminal terminal, String afterwards) {
        this.terminal = terminal;
        this.afterwards = afterwards;
    }

    static Interruption listen(Terminal terminal) {
        return listen(terminal, "faultline query on the result folder finishes what was recorded");
    }

    /**
     * Uses {@code sun.misc.Signal} by reflection, as javac's warning about it cannot be suppressed.
     *
     * @param afterwards how to get the result after a second signal
     */
    static Interruption listen(Terminal terminal, String afterwards) {
        var interruption = new Interruption(terminal, afterwards);
        try {
            Class<?> signalType = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            for (Map.Entry<String, Integer> signal : SIGNALS.entrySet()) {
                Object handler = Proxy.newProxyInstance(
                        handlerType.getClassLoader(), new Class<?>[] {handlerType}, (_, _, _) -> {
                            interruption.receive(signal.getValue());
                            return null;
                        });
                signalType
                        .getMethod("handle", signalType, handlerType)
                        .invoke(null, signalType.getConstructor(String.class).newInstance(signal.getKey()), handler);
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot handle signals", e);
        }
        return interruption;
    }

    synchronized boolean requested() {
        return signal != 0;
    }

    /** What a shell reports for a process that the signal ended: 130 for Ctrl-C. */
    synchronized int exitStatus() {
        return Main.SIGNALLED + signal;
    }

    private synchronized void receive(int number) {
        if (signal == 0) {
            signal = number;
            firstNs = System.nanoTime();
            terminal.note("ending the run; Ctrl-C again stops at once");
        } else if (System.nanoTime() - firstNs > ECHO_NS) {
            terminal.note("stopped at once; " + afterwards);
            System.exit(exitStatus());
        }
    }
}
