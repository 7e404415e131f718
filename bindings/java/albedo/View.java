package albedo;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;

/** A share of a cube's memory, which is given back on close, or once no buffer on it is reachable. */
final class View {
    private final Arena arena = Arena.ofShared();
    private final Claim claim;
    private final FloatBuffer values;

    @SuppressWarnings("restricted")
    View(Cube cube) {
        long bytes = cube.bands() * cube.frame().pixels() * Float.BYTES;
        if (bytes > Integer.MAX_VALUE - 8) {
            throw new AlbedoException.Usage("a Java buffer cannot show a cube of over 2 GB; read it with spectrum()");
        }
        long share = AlbedoJNI.Cube_shared(cube.swigCPtr, cube);
        // Every buffer refers to its arena's scope.
        claim = new Claim(arena.scope(), bytes, () -> AlbedoJNI.delete_Cube(share));
        MemorySegment memory = MemorySegment.ofAddress(AlbedoJNI.Cube_address(share, null));
        values = memory.reinterpret(bytes, arena, null).asByteBuffer().order(ByteOrder.nativeOrder()).asFloatBuffer();
    }

    FloatBuffer values() {
        return values.asReadOnlyBuffer();
    }

    /** Any buffer that is used afterwards throws. */
    void close() {
        try {
            arena.close();
            claim.free();
        } catch (IllegalStateException _) {
            // Another thread is using a buffer, so the collector will free it.
        }
    }

    static Cube filled(Cube cube, FloatBuffer values) {
        View view = new View(cube);
        if (values.remaining() != view.values.capacity()) {
            throw new AlbedoException.Usage(
                "the cube needs " + view.values.capacity() + " values, not " + values.remaining());
        }
        view.values.put(values.duplicate());
        view.close();
        return cube;
    }
}
