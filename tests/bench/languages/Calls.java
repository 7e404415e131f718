import albedo.Albedo;
import albedo.Capture;
import albedo.Cube;
import albedo.Model;
import albedo.Region;
import albedo.Run;
import albedo.Table;
import albedo.TrainOptions;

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
    Table table = Albedo.readTable(words[2]);
    double[] values = table.spectrum(0);
    Runnable compute = () -> {
        try (Cube cube = tray.cube()) {
            cube.values();
        }
    };
    IO.println(medianSeconds(compute, 1));
    IO.println(medianSeconds(() -> tray.within(new Region()).table(), 1));
    IO.println(medianSeconds(() -> model.predictOne(values).getLabel(), 20_000));
    IO.println(medianSeconds(() -> model.predict(table), 50));
    IO.println(medianSeconds(() -> Albedo.readTable(words[2]), 1));
    IO.println(medianSeconds(() -> Model.train(table, new TrainOptions().withRecipe("pls-da")), 1));
}
