package dev.faultline.core.host;

import dev.faultline.api.Application;
import dev.faultline.api.Batch;
import dev.faultline.api.Bundle;
import dev.faultline.api.Bytes;
import dev.faultline.api.Frames;
import dev.faultline.api.Snapshot;
import dev.faultline.core.Fingerprint;
import dev.faultline.core.Report;
import dev.faultline.core.crypto.ClientSignatures;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Executes each request once, answers the clients, and gives the safety check its evidence. */
final class Execution {
    /** States are hashed when the algorithm takes a snapshot anyway, or else after so many batches. */
    private static final int HASH_PERIOD = 1024;

    private final Application application;
    private final RequestPool pool;
    private final ObjIntConsumer<Bundle.Reply> clients;
    private final Consumer<Report> evidence;
    private final Optional<ClientSignatures> signatures;
    private final ClientTable table = new ClientTable();
    private final Frames.Writer replies = new Frames.Writer();
    private long position;
    private long total;
    private @Nullable Snapshot latest;

    Execution(
            Application application,
            RequestPool pool,
            ObjIntConsumer<Bundle.Reply> clients,
            Consumer<Report> evidence,
            Optional<ClientSignatures> signatures) {
        this.signatures = signatures;
        this.application = application;
        this.pool = pool;
        this.clients = clients;
        this.evidence = evidence;
    }

    /** Takes a bundle from its client, and returns whether it is new. One that ran before is answered again. */
    boolean admit(Bundle bundle) {
        return !answerIfExecuted(bundle) && isGenuine(bundle) && pool.add(bundle);
    }

    /** What waits in the pool has been checked. */
    private boolean isGenuine(Bundle bundle) {
        return signatures.isEmpty() || pool.holds(bundle) || signatures.get().verify(bundle);
    }

    private boolean answerIfExecuted(Bundle bundle) {
        Bytes cached = table.repliesTo(bundle);
        if (cached != null) {
            clients.accept(new Bundle.Reply(bundle.sequence(), cached), bundle.generator());
        }
        return table.hasExecuted(bundle);
    }

    void deliver(Batch batch) {
        if (position % HASH_PERIOD == 0 && position - (latest == null ? 0 : latest.position()) >= HASH_PERIOD) {
            snapshot();
        }
        long totalBefore = total;
        var executed = new ArrayList<Report.Executed>();
        long batchHash = 0;
        for (Bundle bundle : batch.bundles()) {
            long requestsHash = Fingerprint.of(bundle.requests());
            batchHash = Fingerprint.next(batchHash, bundle, requestsHash);
            if (!table.hasExecuted(bundle) && isGenuine(bundle)) {
                pool.remove(bundle);
                Bytes answer = execute(bundle);
                table.add(bundle, answer);
                executed.add(new Report.Executed(
                        bundle.generator(), bundle.sequence(), requestsHash, Fingerprint.of(answer)));
                clients.accept(new Bundle.Reply(bundle.sequence(), answer), bundle.generator());
            } else if (table.hasExecuted(bundle)) {
                pool.remove(bundle);
            }
        }
        position++;
        evidence.accept(new Report.Delivered(position, batchHash, executed, (int) (total - totalBefore), total));
    }

    private Bytes execute(Bundle bundle) {
        var requests = new Frames.Reader(bundle.requests());
        while (requests.advance()) {
            application.execute(requests.frame(), replies.begin());
            replies.end();
            total++;
        }
        return replies.finish();
    }

    boolean hasExecuted(Bundle bundle) {
        return table.hasExecuted(bundle);
    }

    long position() {
        return position;
    }

    Snapshot snapshot() {
        if (latest == null || latest.position() != position) {
            var state = new ByteArrayOutputStream(
                    latest == null ? 1024 : latest.state().length() + 1024);
            try (var out = new DataOutputStream(state)) {
                out.writeLong(total);
                table.save(out);
                application.save(out);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            latest = new Snapshot(position, Bytes.wrap(state.toByteArray()));
            evidence.accept(new Report.StateHashed(position, Fingerprint.of(latest.state())));
            application.brokenInvariant().ifPresent(how -> evidence.accept(new Report.InvariantBroken(position, how)));
        }
        return latest;
    }

    void restore(Snapshot snapshot) {
        try (var in =
                new DataInputStream(new ByteArrayInputStream(snapshot.state().toArray()))) {
            total = in.readLong();
            table.load(in);
            application.load(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        position = snapshot.position();
        // Hash what the application holds now, not what it was given: that checks its load too.
        latest = null;
        snapshot();
        pool.all().stream().filter(this::answerIfExecuted).forEach(pool::remove);
    }
}
