package dev.faultline.clients;

import dev.faultline.api.Application;
import dev.faultline.api.ApplicationProvider;
import dev.faultline.api.ClientEmulator;
import dev.faultline.api.Parameters;
import java.io.DataInput;
import java.io.DataOutput;
import java.nio.ByteBuffer;
import java.util.function.IntFunction;

/** Does nothing, so that a run measures ordering alone. */
public final class Noop implements ApplicationProvider {
    @Override
    public String name() {
        return "noop";
    }

    @Override
    public String description() {
        return "Ignores each request and gives an empty reply";
    }

    @Override
    public Application createApplication(Parameters parameters) {
        return new Application() {
            @Override
            public void execute(ByteBuffer request, ByteBuffer reply) {}

            @Override
            public void save(DataOutput out) {}

            @Override
            public void load(DataInput in) {}
        };
    }

    @Override
    public int mostGenerators(Parameters parameters) {
        return Integer.MAX_VALUE;
    }

    @Override
    public IntFunction<ClientEmulator> createClients(ClientSetup setup) {
        var payloads = new Payloads(setup);
        ClientEmulator client = request -> payloads.put(setup.random().nextInt(), request);
        return _ -> client;
    }
}
