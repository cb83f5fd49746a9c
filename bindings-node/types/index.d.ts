export * from './capture';
export * from './errors';
export * from './fit';
export * from './format';
export * from './help';
export * from './store';
export * from './text';
