import albedo.Albedo;
import albedo.Capture;
import albedo.Cube;
import albedo.Model;
import albedo.Run;

double medianSeconds(Runnable job, int calls) {
    double[] times = new double[6];
    for (int round = 0; round < times.length; round++) {
        long begun = System.nanoTime();
        for (int call = 0; call < calls; call++) {
            job.run();
        }
        times[round] = (System.nanoTime() - begun) / 1e9 / calls;
    }
    Arrays.sort(times, 1, times.length);
    return times[3];
}

void main(String[] words) {
    Capture tray = Run.open(words[0]).capture(1);
    Model model = Model.load(words[1]);
    double[] values = Albedo.readTable(words[2]).spectrum(0);
    Runnable compute = () -> {
        try (Cube cube = tray.cube()) {
            cube.values();
        }
    };
    IO.println(medianSeconds(compute, 1) + " " + medianSeconds(() -> model.predictOne(values).getLabel(), 20_000));
}
