1.2.3; # expect error: bad-number
2 × 3; # expect error: bad-character
