package albedo;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;

/** Buffers on a cube's own memory. */
final class Views {
    private Views() {}

    /** Every buffer that is derived from it keeps it alive, and it holds a share of the memory. */
    static FloatBuffer of(Cube cube) {
        long share = AlbedoJNI.Cube_shared(cube.swigCPtr, cube);
        Runnable free = () -> AlbedoJNI.delete_Cube(share);
        try {
            ByteBuffer bytes = new Cube(share, Claim.NONE).bytes();
            new Claim(bytes, bytes.capacity(), free);
            return bytes.order(ByteOrder.nativeOrder()).asFloatBuffer();
        } catch (AlbedoException tooLarge) {
            free.run();
            throw tooLarge;
        }
    }

    static Cube filled(Cube cube, FloatBuffer values) {
        FloatBuffer target = of(cube);
        if (values.remaining() != target.capacity()) {
            throw new AlbedoException.Usage(
                "the cube needs " + target.capacity() + " values, not " + values.remaining());
        }
        target.put(values.duplicate());
        return cube;
    }
}
