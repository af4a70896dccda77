package dev.faultline.algorithms.minbft;

import dev.faultline.api.Application;
import dev.faultline.api.ApplicationProvider;
import dev.faultline.api.ClientEmulator;
import dev.faultline.api.Parameters;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.IntFunction;

/** An application that counts its requests and echoes each. Cached replies are state, so large requests enlarge it. */
public final class Counting implements ApplicationProvider {
    @Override
    public String name() {
        return "counting";
    }

    @Override
    public String description() {
        return name();
    }

    @Override
    public Application createApplication(Parameters parameters) {
        return new Application() {
            private long executed;

            @Override
            public void execute(ByteBuffer request, ByteBuffer reply) {
                reply.putLong(++executed).put(request);
            }

            @Override
            public void save(DataOutput out) throws IOException {
                out.writeLong(executed);
            }

            @Override
            public void load(DataInput in) throws IOException {
                executed = in.readLong();
            }
        };
    }

    @Override
    public IntFunction<ClientEmulator> createClients(ClientSetup setup) {
        return _ -> _ -> {};
    }
}
