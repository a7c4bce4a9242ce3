function estimates = fir_mmse(y, order, noise_var)
  % Equations (3) and (4) of the paper, with a fresh solve at every sample.
  A = eye(order);
  b = zeros(order, 1);
  c = noise_var * A(:, 1);
  window = zeros(order, 1);
  estimates = zeros(size(y));
  for t = 1:numel(y)
    window = [y(t); window(1:end-1)];
    estimates(t) = (A \ b)' * window;
    A = A + window * window';
    b = b + y(t) * window - c;
  end
end
