"""Calibrates a head, trains a model on trays of known seeds, and classifies a new tray."""

import albedo

with albedo.Head.open("virtual:head?size=512") as head:
    head.calibrate(lambda prompt: print(prompt.text))
    known = albedo.Table.joined(tray.table() for tray in head.stream(count=6))
model = albedo.Model.train(known, label="label", recipe="lda")

# The calibration is stored, so it serves whoever opens the head next.
with albedo.Head.open("virtual:head?size=512&seed=2") as head:
    for tray in head.stream(count=1, model=model):
        for seed in tray.seeds():
            print(f"{seed.id} {seed.length:.2f} mm {seed.label} {seed.confidence:.2f}")
