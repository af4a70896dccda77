package dev.faultline.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.api.Application;
import dev.faultline.api.ApplicationProvider;
import dev.faultline.api.ClientEmulator;
import dev.faultline.api.Parameters;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KeyValueTest {
    private final KeyValue provider = new KeyValue();
    private final Application store = provider.createApplication(Parameters.DEFAULTS);

    private static String execute(Application application, byte operation, int key, String value) {
        var request = ByteBuffer.allocate(100).put(operation).putInt(key).put(value.getBytes(StandardCharsets.UTF_8));
        var reply = ByteBuffer.allocate(100);
        application.execute(request.flip(), reply);
        return StandardCharsets.UTF_8.decode(reply.flip()).toString();
    }

    @Test
    void aReadGivesTheLastWriteOfItsKeyAlsoAfterASnapshot() throws IOException {
        execute(store, KeyValue.PUT, 1, "first");
        execute(store, KeyValue.PUT, 1, "again");
        execute(store, KeyValue.PUT, 2, "other");
        var saved = new ByteArrayOutputStream();
        store.save(new DataOutputStream(saved));
        Application copy = provider.createApplication(Parameters.DEFAULTS);
        execute(copy, KeyValue.PUT, 3, "overwritten by the snapshot");
        copy.load(new DataInputStream(new ByteArrayInputStream(saved.toByteArray())));

        assertThat(IntStream.of(1, 2, 3).mapToObj(key -> execute(copy, KeyValue.GET, key, "")))
                .containsExactly("again", "other", "");
    }

    @Test
    void clientsFollowTheReadShareTheKeyCountAndThePayloadSize() {
        var parameters = new Parameters(Map.of("keys", 10, "reads", 0.9));
        ClientEmulator client = provider.createClients(
                        new ApplicationProvider.ClientSetup(parameters, 64, new SplittableRandom(1)))
                .apply(0);
        var lengths = new ArrayList<Integer>();
        var keys = new TreeSet<Integer>();
        for (int i = 0; i < 10_000; i++) {
            var request = ByteBuffer.allocate(100);
            client.nextRequest(request);
            lengths.add(request.position());
            keys.add(request.getInt(1));
        }

        assertThat(Set.copyOf(lengths)).containsExactlyInAnyOrder(5, 5 + 64);
        assertThat(Collections.frequency(lengths, 5)).isBetween(8850, 9150);
        assertThat(keys).hasSize(10).startsWith(0).endsWith(9);
    }
}
