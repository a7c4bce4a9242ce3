% firproof check --command 'octave-cli --quiet --norc --no-history port.m {order} {noise_var}'
addpath(fileparts(mfilename('fullpath')));
settings = str2double(argv());
y = fscanf(stdin, '%f');
if ~isempty(y)  % given no values, fprintf still prints its format once
  fprintf('%.17g\n', fir_mmse(y, settings(1), settings(2)));
end
