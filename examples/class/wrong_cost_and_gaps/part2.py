import numpy as np
import matplotlib.pyplot as plt
from em import estimate_order, log_likelihood

y = np.load('gmm_samples.npz')['y']
fits, curves = estimate_order(y, 9, y[:9], 20)
scores = [fits[M][0] for M in range(1, 10)]
M_hat = int(np.argmin(scores)) + 1
print(np.round(scores, 1), M_hat, 'cost at 3:', -log_likelihood(y, *fits[3][1:]))

plt.figure(figsize=(4.8, 3.2))
for i, c in enumerate(curves.values()):
    first = 1 if i == 0 else 0
    plt.plot(20 * i + np.arange(first, 21), c[first:], 'b.-', ms=3)
    if i:
        plt.axvline(20 * i, color='gray', ls=':')
        plt.plot(20 * i, c[0], 'ro', mfc='none')
plt.xlabel('Total EM iterations')
plt.ylabel('MDL')
plt.savefig('trace.png', dpi=70, bbox_inches='tight')

plt.figure(figsize=(4.6, 3))
plt.plot(range(1, 10), scores, 'ks-')
plt.plot(M_hat, min(scores), 'r*', ms=16, label=f'minimum, M = {M_hat}')
plt.xlabel('M')
plt.ylabel('MDL')
plt.legend()
plt.savefig('order.png', dpi=70, bbox_inches='tight')
