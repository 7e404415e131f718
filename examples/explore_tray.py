# %% [markdown]
# # A tray, from pixels to classes
# Run this as a script, or cell by cell in an editor that knows `# %%`. It leaves `tray.png`.

# %%
import albedo
import matplotlib.pyplot as plt
import numpy as np
from albedo.sklearn import Classifier
from sklearn.model_selection import GroupKFold, cross_val_score

with albedo.Head.open("virtual:head?size=512") as head:
    head.calibrate(lambda prompt: print(prompt.text))
    trays = list(head.stream(count=6))
seeds = albedo.Table.joined(tray.table() for tray in trays)
labels = np.array(seeds.column("label").cells)

# %% One band of the first tray. The array shows the cube's own memory.
figure, (picture, spectra) = plt.subplots(1, 2, figsize=(11, 4), layout="constrained")
picture.imshow(trays[0].cube().values[-1], cmap="gray")
picture.set_title(f"{seeds.axis.values[-1]:.0f} nm")
for seed in trays[0].seeds():
    picture.plot([point.x for point in seed.outline], [point.y for point in seed.outline], "C1", linewidth=1)

# %% The spectra of each class, with their spread.
for label in np.unique(labels):
    low, middle, high = np.percentile(seeds.spectra[labels == label], [5, 50, 95], axis=0)
    spectra.plot(seeds.axis.values, middle, label=label)
    spectra.fill_between(seeds.axis.values, low, high, alpha=0.3)
spectra.set(xlabel="Wavelength (nm)", ylabel="Reflectance")
spectra.legend()
figure.savefig("tray.png")

# %% A recipe as a scikit-learn estimator, with the seeds of each tray kept in one fold.
classifier = Classifier("lda", seeds.axis, seeds.quantity)
scores = cross_val_score(classifier, seeds.spectra, labels, groups=seeds.column("tray").cells, cv=GroupKFold(3))
print(f"{scores.mean():.1%} right")
